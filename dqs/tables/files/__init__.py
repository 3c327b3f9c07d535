"""What all file formats share: opening, decoding, finding the header, writing in one step."""
