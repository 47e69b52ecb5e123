"""What each cited theorem says and rests on, and the status and fingerprint that follow."""
