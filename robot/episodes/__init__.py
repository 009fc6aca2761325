"""Every run of the arm as data: its recording, its format on disk and its export."""
