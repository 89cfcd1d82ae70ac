"""report.html: one page that needs no network, and the table that a notebook shows."""
