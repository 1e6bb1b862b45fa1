//go:build unix

package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// serverUser returns the user nobody when this process is root, which PostgreSQL refuses, and otherwise nil.
func serverUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func unprivileged(command *exec.Cmd) error {
	credential, err := serverUser()
	command.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
	return err
}

// handOver gives a folder to the user that the server runs as.
func handOver(dir string) error {
	credential, err := serverUser()
	if credential == nil || err != nil {
		return err
	}
	return os.Chown(dir, int(credential.Uid), int(credential.Gid))
}
