"""Times ldslint beside other programs, and beside itself. docs/performance.md has the method."""
