"""The servers under test. Each runs on loopback, in a folder of its own."""
