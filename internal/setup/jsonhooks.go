package setup

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

type hookEntry struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type hookGroup struct {
	Matcher string      `json:"matcher,omitempty"`
	Hooks   []hookEntry `json:"hooks"`
}

// jsonHooks registers the hook for some events.
type jsonHooks struct {
	dialect   dialect
	events    []string
	matcher   string        // the tools that an event is limited to
	ungrouped bool          // Cursor lists an event's hooks directly, in a file with a version
	unit      time.Duration // of a timeout
	shell     shell
	barrier   barrier // nil if nothing is known to keep the client from running a hook
}

// guarding returns the same hook, run before the tools that matcher names.
func (h jsonHooks) guarding(matcher string) jsonHooks {
	h.events, h.matcher = []string{"PreToolUse"}, matcher
	return h
}

// A hookSite is where a file has a hook that runs `recall hook` and nothing else.
type hookSite struct {
	event        string
	group, index int
	entry        *node
	root         *node
}

func (s hookSite) groups() *node { return s.root.get("hooks", s.event) }

func (h jsonHooks) sites(d *document, r Request, event string) (sites []hookSite) {
	for group, element := range d.root.get("hooks", event).children() {
		hooks := element.value.get("hooks").children()
		if h.ungrouped {
			hooks = []item{element}
		}
		for i, hook := range hooks {
			if _, command := cutVariables(hook.value.value("command")); r.runs(h.shell.split(command), "hook") {
				sites = append(sites, hookSite{event, group, i, hook.value, d.root})
			}
		}
	}
	return sites
}

func (h jsonHooks) edit(text string, r Request) (string, error) {
	return editJSON(text, h.dialect, func(d *document) error {
		for _, event := range h.events {
			if r.Remove {
				h.remove(d, r, event)
			} else {
				h.add(d, r, event)
			}
		}
		return nil
	})
}

// add keeps the matcher and the timeout of a hook that is there, as they may be the user's. Only a longer deadline raises the timeout.
func (h jsonHooks) add(d *document, r Request, event string) {
	want := hookEntry{Command: h.shell.join(r.hook()), Timeout: int((r.hookTimeout() + h.unit - 1) / h.unit)}
	if h.ungrouped && d.root.get("version") == nil {
		d.add(d.root, "version", 1)
	}
	groups := d.reach(arrayKind, "hooks", event)
	entry := func() *node { return h.sites(d, r, event)[0].entry }
	switch {
	case groups == nil:
	case len(h.sites(d, r, event)) > 0:
		if timeout, err := strconv.Atoi(entry().value("timeout")); r.Deadline > 0 && (err != nil || timeout < want.Timeout) {
			d.set(entry(), "timeout", want.Timeout)
		}
		if command := h.respell(entry().value("command"), r); command != entry().value("command") {
			d.set(entry(), "command", command)
		}
	case h.ungrouped:
		d.add(groups, "", want)
	default:
		want.Type = "command"
		d.add(groups, "", hookGroup{h.matcher, []hookEntry{want}})
	}
}

// respell leaves variables, and flags that do not change as the user spelt them, since quoting would stop a $HOME from expanding.
func (h jsonHooks) respell(line string, r Request) string {
	variables, command := cutVariables(line)
	_, flags, _ := strings.Cut(command, " hook ")
	if kept := h.shell.join([]string{r.Program, "hook"}) + " " + flags; flags != "" && slices.Equal(h.shell.split(kept), r.hook()) {
		return variables + kept
	}
	return variables + h.shell.join(r.hook())
}

func (h jsonHooks) remove(d *document, r Request, event string) {
	for sites := h.sites(d, r, event); len(sites) > 0 && d.err == nil; sites = h.sites(d, r, event) {
		site := sites[0]
		if hooks := site.groups().items[site.group].value.get("hooks"); !h.ungrouped && len(hooks.items) > 1 {
			d.drop(hooks, site.index)
		} else {
			d.drop(site.groups(), site.group)
		}
		d.dropEmpty("hooks", event)
	}
}

func (h jsonHooks) find(text string, r Request) (commands []Command, err error) {
	d, err := parseDocument(text, h.dialect)
	if err != nil {
		return nil, err
	}
	for _, event := range h.events {
		for _, site := range h.sites(d, r, event) {
			line := site.entry.value("command")
			variables, words := cutVariables(line)
			command := Command{Words: h.shell.split(words), Line: line, Event: event}
			for _, variable := range h.shell.split(variables) {
				command.Sets = append(command.Sets, os.ExpandEnv(variable))
			}
			if h.barrier != nil {
				command.Barrier = h.barrier(site)
			}
			commands = append(commands, command)
		}
	}
	return commands, nil
}
