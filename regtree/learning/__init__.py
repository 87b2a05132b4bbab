"""Learning: from columns of floats to a tree. Start reading at `growth.grow`."""
