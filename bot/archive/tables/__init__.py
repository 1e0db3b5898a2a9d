"""A module for each table or group of tables: its records, and the SQL that reads and changes them."""
