"""What is learned from the labels that staff gave and the issues that they answered."""
