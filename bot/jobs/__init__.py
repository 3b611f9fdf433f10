"""The background work: which jobs an event calls for, what each does, and the service that runs them."""
