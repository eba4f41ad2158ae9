"""Progress bars, worker processes and notebook display."""
