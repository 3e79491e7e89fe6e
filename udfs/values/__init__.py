"""What values mean, whatever their spelling."""
