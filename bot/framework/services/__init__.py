"""Work that several commands share, such as making a remix or drawing a subject by chance."""
