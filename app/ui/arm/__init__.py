"""The Arm tab: connecting a real arm, its health, and moving either arm by hand."""
