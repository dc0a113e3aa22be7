"""What tests stand on: loopback sites, a real Chromium and an installed Otus."""
