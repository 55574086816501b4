-- The lines that a release moved, by label and basket id. `vault.edits` has both halves of each.
CREATE TABLE vault.moves (release INTEGER, item VARCHAR, donor VARCHAR, receiver VARCHAR);
