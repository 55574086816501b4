"""What `import ppdm_sql` offers. The command line calls nothing else."""
