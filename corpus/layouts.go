package corpus

const (
	generated = "it is generated from other files"
	archived  = "it lies in an Archive folder"
	dated     = "[12][0-9][0-9][0-9]-*.md"
	taskFile  = "??????.json"
)

// Layouts returns the layouts that recall knows. Where several bind to one directory, earlier ones come first.
func Layouts() []Layout {
	projectRules := []Rule{
		{Path: "project.meta.md", Type: TypeMeta},
		{Path: "MEMORY.md", Type: TypeCore, Hidden: generated},
		{Path: "{Project,Feedback,Reference}/Archive/**", Type: TypeProject, Hidden: archived},
		{Path: "Feedback/**", Type: TypeFeedback},
		{Path: "Reference/**", Type: TypeReference},
		{Path: "**/lessons-learned*.md", Type: TypeLedger},
		{Path: "**", Type: TypeProject},
	}
	entryRules := []Rule{
		{Path: "MEMORY.md", Type: TypeCore, Index: true},
		{Path: "user_*.md", Type: TypeUser},
		{Path: "feedback_*.md", Type: TypeFeedback},
		{Path: "reference_*.md", Type: TypeReference},
		{Path: "**", Type: TypeProject},
	}
	taskRules := []Rule{{Path: "*.json", Type: TypeTask, Keywords: "task"}}
	return []Layout{
		{
			Name: "projects",
			Has:  []string{"global/{User,Feedback,Reference}", "projects/*/{project.meta.md,Project,Feedback}"},
			Rules: []Rule{
				{Path: "global/MEMORY.md", Type: TypeCore, Hidden: generated},
				{Path: "global/*/Archive/**", Type: TypeNote, Hidden: archived},
				{Path: "global/User/**", Type: TypeUser},
				{Path: "global/Feedback/**", Type: TypeFeedback},
				{Path: "global/Reference/**", Type: TypeReference},
			},
		},
		{
			Name: "projects", At: []string{"projects/_tmp"},
			Rules: []Rule{{Path: "**", Type: TypeProject, Hidden: "it lies in projects/_tmp"}},
		},
		{Name: "projects", Has: []string{"project.meta.md"}, Owner: OwnerRule{Folder: "."}, Rules: projectRules},
		{Name: "projects", At: []string{"projects/[!-_.]*"}, Inside: true, Owner: OwnerRule{Folder: "."}, Rules: projectRules},
		{
			Name: "roles", At: []string{"{.octobots,.agents}/memory/*"},
			Owner: OwnerRule{Repository: "../../.."}, Role: ".",
			Rules: []Rule{
				{Path: "snapshot.md", Skip: generated},
				{Path: "MEMORY.md", Type: TypeCore, Index: true},
				{Path: "daily/**", Type: TypeDiary},
				{Path: "**", Type: TypeProject},
			},
		},
		{
			Name: "claude-code", At: []string{"-*/memory", "[A-Za-z]--*/memory"},
			Owner: OwnerRule{Slug: ".."}, Rules: entryRules,
		},
		{
			Name: "claude-code", At: []string{".claude/projects/*", "projects/-*"},
			Rules: []Rule{{Path: "**", Skip: "it belongs to a Claude Code transcript, not to its memory"}},
		},
		{
			Name: "gemini-cli", At: []string{"memory"}, Has: []string{"../.project_root"},
			Owner: OwnerRule{Pointer: "../.project_root"}, Rules: entryRules,
		},
		{
			Name: "gemini-cli", Has: []string{".project_root"},
			Rules: []Rule{{Path: "**/*.md", Skip: "it belongs to a Gemini CLI session, not to its memory"}},
		},
		{
			Name: "serena", At: []string{".serena/memories"}, Owner: OwnerRule{Repository: "../.."},
			Rules: []Rule{{Path: "**", Type: TypeProject}},
		},
		{
			Name: "cline", At: []string{"memory-bank"}, Owner: OwnerRule{Repository: ".."},
			Rules: []Rule{
				{Path: "{activeContext,progress}.md", Type: TypeProject, Keywords: "current stage, status"},
				{Path: "**", Type: TypeProject},
			},
		},
		{Name: "tracker", At: []string{"tracker/*"}, Has: []string{taskFile}, Session: ".", Rules: taskRules},
		{
			Name: "tracker", At: []string{"tracker"}, Has: []string{taskFile},
			Owner: OwnerRule{Pointer: "../../.project_root"}, Session: "..", Rules: taskRules,
		},
		{
			Name: "pyramid", Has: []string{".todos.md", "USER.md", "memory/{weekly,monthly,dreaming," + dated + "}"},
			Rules: []Rule{
				{Path: "USER.md", Type: TypeUser},
				{Path: "memory/dreaming/**", Skip: generated},
				{Path: "memory/{weekly,monthly}/**", Type: TypeSummary},
				{Path: "memory/**", Type: TypeNote},
				{Path: "MEMORY.md", Type: TypeCore, Index: true},
				{Path: ".todos.md", Type: TypeTodo, Keywords: "todo"},
			},
		},
		{Name: "ledgers", Has: []string{"lessons-learned.md"}},
		{
			// The README beside a repository's memory is that project's too.
			Name: "repository", Needs: ".git", Owner: OwnerRule{Repository: "."},
			Has:   []string{".serena/memories", "memory-bank", ".octobots/memory", ".agents/memory"},
			Rules: []Rule{{Path: "**/lessons-learned*.md", Type: TypeLedger}, {Path: "**/*.md", Type: TypeNote}},
		},
	}
}

// plain is bound to every root, behind all other layouts.
var plain = Layout{
	Name: "markdown",
	Rules: []Rule{
		{Path: "**/memory/{dreaming,.dreams}/**", Skip: generated},
		{Path: "**/{.trash,.obsidian}/**", Skip: "it belongs to the editor"},
		{Path: "**/lessons-learned*.md", Type: TypeLedger},
		{Path: "**/MEMORY.md", Type: TypeCore, Index: true},
		{Path: "**/{.todos,todos,todo,TODO}.md", Type: TypeTodo, Keywords: "todo"},
		{Path: "**/{weekly,monthly}/*.md", Type: TypeSummary},
		{Path: "**", Type: TypeNote},
	},
}
