"""The links of one PDF, read with PDFium."""
