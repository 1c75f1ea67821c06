"""Works out the values that code builds, and where they go, without running it."""
