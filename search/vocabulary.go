package search

// The words in this file are those of everyday English and of APIs in general. A word that
// belongs to one product goes into its user's synonyms, never here.

// The words with which APIs say what a tool does.
const (
	getWords    = "get, retrieve, read, fetch"
	listWords   = "list, get"
	createWords = "create, add, post"
	updateWords = "update, edit, patch, set, put"
	deleteWords = "delete, remove"
)

// readingVerbs and writingVerbs lead from the way in which people ask for an action to the
// words that a tool may have for it.
var (
	readingVerbs = map[string]string{
		"get, retrieve, read, fetch, look up, lookup, inspect, describe": getWords,
		"show, see, view, display, check, look at, tell":                 getWords + ", list",
		"what, which, who, when, where, why, whether":                    getWords + ", list",
		"list, browse, enumerate":                                        listWords,
		"find, search, look for, query, filter":                          "search, find, " + listWords,
		"how many, how much, count":                                      "count, " + listWords,
		"download, export":                                               "download, export, get",
	}
	writingVerbs = map[string]string{
		"create, add, make, open, post, write, submit, register, set up, generate, insert": createWords,
		"start, begin, launch, run, trigger, execute, kick off":                            "start, run, trigger, create",
		"update, edit, change, modify, set, rename, fix, correct, adjust, replace":         updateWords,
		"close, reopen, mark, move, increase, decrease, extend":                            updateWords,
		"delete, remove, erase, destroy, drop, discard, purge, get rid of, revoke":         deleteWords,
		"cancel, stop, abort, end, terminate, kill":                                        "cancel, stop, delete",
		"enable, activate, turn on, switch on":                                             "enable, activate, update",
		"disable, deactivate, turn off, switch off":                                        "disable, deactivate, update",
		"pause, suspend":                     "pause, suspend, update",
		"resume, unpause":                    "resume, unpause, update",
		"retry, rerun, restart":              "retry, rerun, restart",
		"send, upload, save, attach, invite": createWords,
		"give, grant, assign":                "add, assign, update",
		"copy, duplicate, clone":             "copy, duplicate, clone",
		"log in, sign in":                    "login",
		"log out, sign out":                  "logout",
	}
)

// commonSynonyms are the same for what is not the action.
var commonSynonyms = map[string]string{
	"who am i, whoami":                             "authenticated user, current user, me",
	"my, mine, myself":                             "authenticated, current, me",
	"someone, somebody, person, people":            "user",
	"settings, configuration, config, preferences": "settings, configuration, config, preferences",
	"info, information, details":                   "info, information, details",
	"stats, statistics":                            "stats, statistics",
	"picture, photo, image":                        "picture, photo, image",
	"folder, directory":                            "folder, directory",
	"recent, newest, latest":                       "recent, latest",
	"status, state":                                "status, state",
}

// articles follow a verb, and so show that a word which no table has is one.
var articles = []string{"a", "an", "the", "my", "our", "this", "that", "all", "some", "someone"}
