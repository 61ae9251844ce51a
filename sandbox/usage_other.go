//go:build !linux

package sandbox

// Without /proc, only the time limits and the runtime's own memory limit hold.

func adoptOrphans() {}

func usageOf(int) usage { return usage{} }

func followersOf(int) []int { return nil }

func sharedBy(int) Size { return 0 }
