"""Write-ups, and the HTML, LaTeX and PDF made from them."""
