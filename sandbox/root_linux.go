package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// enterRoot replaces the file system with one that has only what the plan shows.
// Landlock alone would leave stat, chmod and Unix sockets open.
func (p plan) enterRoot() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	binds := p.allBinds()
	var trees []tree
	for i, b := range binds {
		if b.shownBy(binds[:i]) {
			continue
		}
		t, err := cloneTree(b)
		if err != nil {
			return fmt.Errorf("%s: %w", b.Path, err)
		}
		trees = append(trees, t)
	}
	// From here on, no path can lead to the host's files by mistake.
	if err := pivot(); err != nil {
		return err
	}
	if err := p.addStandardFiles(); err != nil {
		return err
	}
	for _, t := range trees {
		if err := t.attach(); err != nil {
			return fmt.Errorf("%s: %w", t.path, err)
		}
	}
	for _, b := range binds {
		if _, err := os.Lstat(b.Path); err != nil {
			if err := link(b.Real, b.Path); err != nil {
				return err
			}
		}
	}
	return unix.MountSetattr(unix.AT_FDCWD, "/", 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

// A tree is a copy of a host mount that is not attached yet.
type tree struct {
	fd    int
	path  string
	isDir bool
}

func cloneTree(b bind) (tree, error) {
	source, err := unix.Openat2(unix.AT_FDCWD, b.Real, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if errors.Is(err, unix.ELOOP) {
		return tree{}, errors.New("it has been replaced by a symbolic link")
	} else if err != nil {
		return tree{}, err
	}
	fd, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err != nil {
		return tree{}, err
	}
	attr := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_NOSUID}
	if !b.Writable {
		attr.Attr_set |= unix.MOUNT_ATTR_RDONLY
	}
	if !slices.Contains(devices, b.Real) {
		attr.Attr_set |= unix.MOUNT_ATTR_NODEV
	}
	var stat unix.Stat_t
	err = errors.Join(
		unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &attr),
		unix.Fstat(source, &stat),
		unix.Close(source),
	)
	return tree{fd: fd, path: b.Real, isDir: stat.Mode&unix.S_IFMT == unix.S_IFDIR}, err
}

func (t tree) attach() error {
	_, err := os.Lstat(t.path)
	if err != nil && t.isDir {
		err = os.MkdirAll(t.path, 0o700)
	} else if err != nil {
		err = create(t.path, "")
	}
	if err != nil {
		return err
	}
	return errors.Join(unix.MoveMount(t.fd, "", unix.AT_FDCWD, t.path, unix.MOVE_MOUNT_F_EMPTY_PATH), unix.Close(t.fd))
}

// pivot moves into an empty root with a /proc of its own, and lets go of the host's.
func pivot() error {
	const stage = "/dev" // any directory would do, and every system has this one
	if err := mount("tmpfs", stage, 0, "mode=0755"); err != nil {
		return err
	}
	// The kernel allows a new proc mount only while an existing one is visible, so this comes
	// before the pivot. subset=pid hides the sysctls and other files that root could read
	// even without capabilities.
	if err := mount("proc", stage+"/proc", unix.MS_RDONLY|unix.MS_NOEXEC, "subset=pid"); err != nil {
		return err
	}
	if err := unix.Chdir(stage); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return fmt.Errorf("pivot_root: %w", err)
	}
	return errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"))
}

// scratchDirs are private, writable and held in memory.
var scratchDirs = []string{"/tmp", "/dev/shm"}

// addStandardFiles adds the files that programs expect to find. They are made here rather
// than copied, so that they reveal nothing about the host.
func (p plan) addStandardFiles() error {
	var errs []error
	for _, dir := range scratchDirs {
		errs = append(errs, mount("tmpfs", dir, 0, fmt.Sprintf("mode=1777,size=%d,nr_inodes=65536", p.MaxFileBytes)))
	}
	if !p.Network {
		errs = append(errs, create("/etc/hosts", "127.0.0.1 localhost\n::1 localhost\n"))
	}
	return errors.Join(append(errs,
		create("/etc/passwd", fmt.Sprintf("sandbox:x:%d:%d::/tmp:/bin/sh\n", os.Getuid(), os.Getgid())),
		create("/etc/group", fmt.Sprintf("sandbox:x:%d:\n", os.Getgid())),
		create("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
		link("/proc/self/fd", "/dev/fd"),
		link("fd/0", "/dev/stdin"),
		link("fd/1", "/dev/stdout"),
		link("fd/2", "/dev/stderr"),
	)...)
}

func mount(kind, dir string, flags uintptr, options string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := unix.Mount(kind, dir, kind, flags|unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
		return fmt.Errorf("mounting %s: %w", kind, err)
	}
	return nil
}

func create(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func link(target, path string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(target, path))
}
