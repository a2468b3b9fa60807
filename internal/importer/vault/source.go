package vault

// citation returns what the passages of a file cite, before the line.
func (v *vault) citation(file string) string { return file }
