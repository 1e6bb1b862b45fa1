package crawl

// SeenTwice reports whether two files seem to be one, reached through two mounts, as
// when a pooled drive and one of its disks are both indexed. They are on different
// devices, and yet agree in their time of change, which no copying carries over.
func SeenTwice(a, b Stat) bool { return a.device != b.device && Unchanged(a.Stamp, b.Stamp) }
