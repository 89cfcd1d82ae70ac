"""One reading of English: tokens, stems, tags, negation, word polarity, and the parser of opinions."""
