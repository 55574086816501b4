"""The SQL steps of ppdm-sql, one statement a file."""
