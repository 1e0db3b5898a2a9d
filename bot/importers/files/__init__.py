"""Gets text, table rows and JSON records out of files, folders and zips, whatever they are about."""
