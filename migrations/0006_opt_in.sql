-- Tells a stream that an account ran by default from one that it asked for, and has since taken off its list.

ALTER TABLE streams ADD COLUMN was_listed /* internal: 1 if the account had a list of streams when this last ran */ INTEGER;
