// Package disk replaces files so that a crash leaves the old one or the new
// one, never a part of either.
package disk

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Modes that keep a memory private to its user.
const (
	FileMode   os.FileMode = 0o600
	FolderMode os.FileMode = 0o700
)

// Publish makes the finished draft private, flushes it and moves it to path.
func Publish(draft, path string) error {
	return publish(draft, path, os.Rename)
}

// PublishNew is Publish, but fails with os.ErrExist rather than replace a file.
func PublishNew(draft, path string) error {
	return publish(draft, path, func(draft, path string) error {
		if os.Link(draft, path) == nil {
			return os.Remove(draft)
		}
		if Exists(path) {
			return os.ErrExist
		}
		return os.Rename(draft, path) // this file system has no hard links
	})
}

func publish(draft, path string, move func(draft, path string) error) error {
	f, err := os.OpenFile(draft, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	_ = f.Chmod(FileMode) // some file systems have no modes
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := retryOnWindows(func() error { return move(draft, path) }); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows can't flush a folder
		_ = dir.Close()
	}
	return nil
}

// Write replaces the file at path with what fill writes.
func Write(path string, fill func(io.Writer) error) error {
	draft, discard, err := NewDraft(path)
	if err != nil {
		return err
	}
	defer discard()
	if err := Create(draft, fill); err != nil {
		return err
	}
	return Publish(draft, path)
}

// Create makes a private file with what fill writes, and fails if the name is
// taken. Unlike Write, it leaves a part of the file behind in a crash.
func Create(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, FileMode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	err = cmp.Or(fill(buffered), buffered.Flush(), f.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

// Text returns a fill for Write or Create that writes a text.
func Text(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// WriteText is Write for a text that is ready.
func WriteText(path, text string) error { return Write(path, Text(text)) }

// Copy is Write with the content of another file.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return Write(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// SameBytes reports whether two files have the same content, or are both missing.
func SameBytes(a, b string) bool {
	sumA, errA := ChecksumOf(os.Open, a)
	sumB, errB := ChecksumOf(os.Open, b)
	if errA != nil || errB != nil {
		return errors.Is(errA, os.ErrNotExist) && errors.Is(errB, os.ErrNotExist)
	}
	return sumA == sumB
}

// Checksum stands for the content of a file. The zero Checksum is an unknown content.
type Checksum struct {
	SHA256 string
	Size   int64
}

// ChecksumOf reads a whole file. open is os.Open, or the Open of an os.Root.
func ChecksumOf(open func(name string) (*os.File, error), name string) (Checksum, error) {
	f, err := open(name)
	if err != nil {
		return Checksum{}, err
	}
	defer f.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, f)
	return Checksum{hex.EncodeToString(sum.Sum(nil)), size}, err
}

// Remove deletes a file, if there is one.
func Remove(path string) error {
	if err := retryOnWindows(func() error { return os.Remove(path) }); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// retryOnWindows tries again for half a second on Windows, where a file can't
// be replaced or deleted while a reader, such as a virus scanner, has it open.
func retryOnWindows(try func() error) error {
	if runtime.GOOS != "windows" {
		return try()
	}
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
		err := try()
		if errors.Is(err, os.ErrNotExist) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(10*time.Millisecond)), backoff.WithMaxElapsedTime(time.Second/2))
	return err
}

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Stat describes the file that a path leads to. It returns nil if there is none.
func Stat(path string) os.FileInfo {
	info, _ := os.Stat(path) // whoever opens the file learns why
	return info
}

// Size returns the bytes in a file, or 0 if there is none.
func Size(path string) int64 {
	if info := Stat(path); info != nil {
		return info.Size()
	}
	return 0
}
