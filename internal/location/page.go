package location

import "path/filepath"

// PageFolder returns the folder for the page's sign-ins and ports. No memory can have its name.
func PageFolder() (string, error) {
	home, err := Home()
	return filepath.Join(home, ".page"), err
}

// ClientsFolder returns the folder in which servers list their clients. No memory can have its name.
func ClientsFolder() (string, error) {
	home, err := Home()
	return filepath.Join(home, ".clients"), err
}
