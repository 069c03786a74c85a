"""Records to files and back: tables, STSAnno, doccano and Label Studio."""
