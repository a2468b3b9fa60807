package disk

import (
	"fmt"
	"io"
	"os"
)

// ReadAtMost returns a file's content, and refuses a file of more than limit
// bytes without reading the rest. The file may be a pipe.
func ReadAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) <= limit {
		return data, err
	}
	if limit < 1<<20 {
		return nil, fmt.Errorf("%s is over the limit of %d KiB", path, limit>>10)
	}
	return nil, fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
}
