"""What all file formats share: opening a file, detecting its encoding and finding its header."""
