//go:build unix

// Package jobcontrol lets a process give up its locks before Ctrl-Z stops it.
package jobcontrol

/*
#include <pthread.h>
#include <signal.h>

static int is_ignored(int sig) {
	struct sigaction action;
	return sigaction(sig, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

// stop_by lets sig do what it does by default, and returns when the process is
// continued. Go can't bring that default back. SIGSTOP would be no substitute:
// it also stops a process that has no shell to continue it.
static void stop_by(int sig) {
	sigset_t only, before;
	sigemptyset(&only);
	sigaddset(&only, sig);
	// The signal is pending before the default returns. If another one stops
	// the process first, SIGCONT discards ours, so the process stops only once.
	pthread_sigmask(SIG_BLOCK, &only, &before);
	raise(sig);
	struct sigaction standard = {.sa_handler = SIG_DFL}, caught;
	sigaction(sig, &standard, &caught);
	pthread_sigmask(SIG_UNBLOCK, &only, NULL);
	sigaction(sig, &caught, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}
*/
import "C"

import (
	"os"
	"os/signal"
	"syscall"
)

// BeforeStop calls prepare whenever the terminal would stop the process, then
// lets it stop, and calls resume when it is continued.
func BeforeStop(prepare func() (resume func())) {
	// Work that prepare waits for may be writing to the terminal, so that must not block.
	signal.Ignore(syscall.SIGTTOU)
	stops, continues := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, sig := range []syscall.Signal{syscall.SIGTSTP, syscall.SIGTTIN} {
		if C.is_ignored(C.int(sig)) == 0 { // a shell ignores them for a command that it could not continue
			signal.Notify(stops, sig)
		}
	}
	signal.Notify(continues, syscall.SIGCONT)
	go func() {
		for {
			select {
			case <-continues:
				discard(stops, continues)
			case sig := <-stops:
				resume := prepare()
				if len(continues) == 0 {
					C.stop_by(C.int(sig.(syscall.Signal)))
				}
				discard(stops, continues)
				resume()
			}
		}
	}()
}

// discard drops the signals that came before the process was continued.
func discard(channels ...chan os.Signal) {
	// Stop waits until os/signal has passed on every signal that has arrived.
	flush := make(chan os.Signal, 1)
	signal.Notify(flush, syscall.SIGCONT)
	signal.Stop(flush)
	for _, signals := range channels {
		select {
		case <-signals:
		default:
		}
	}
}
