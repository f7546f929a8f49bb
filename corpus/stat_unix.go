//go:build linux || darwin

package corpus

import (
	"os"

	"golang.org/x/sys/unix"
)

const noWait = unix.O_NONBLOCK

// openDir bypasses os.Open, which spends four more system calls offering the folder to the poller.
func openDir(name string) (*os.File, error) {
	for {
		fd, err := unix.Open(name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		}
		if err != unix.EINTR {
			return nil, &os.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

// stampIn looks name up in the open folder: resolving each whole path again would double the cost of a scan.
func stampIn(dir *os.File, name string) (stamp Stamp, hardLinked bool, err error) {
	var stat unix.Stat_t
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Fstatat(int(dir.Fd()), name, &stat, 0)
	}
	return Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}, stat.Nlink > 1, err
}
