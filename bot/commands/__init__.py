"""What staff can do, each written once, for `/triage` and the review pages alike."""
