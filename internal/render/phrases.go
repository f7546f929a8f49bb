package render

import (
	"fmt"
	"strings"

	"github.com/recall/recall/route"
)

// phrases is the frame of a context in one language. It states facts and gives
// no orders, which a client may take for an injection.
type phrases struct {
	user, project, allProjects     string
	nothing, weak, cut, repeats    string
	newer, uncertain, despiteDates string
	unselected, unselectedBriefly  string
	noneNamed, severalNamed        string
	sharedName, unknown            string
}

var english = &phrases{
	user:              "User memory (route user).",
	project:           "Memory of project %s (route project_memory).",
	allProjects:       "Memory of all projects (route project_memory).",
	nothing:           " Nothing relevant was found.",
	cut:               "%d more cut by the budget",
	repeats:           "%d similar left out",
	weak:              " The match is weak.",
	newer:             "Conflict: %s L%d (%s) is newer than %s L%d (%s).",
	uncertain:         "Conflict of uncertain order: %s L%d (%s) may be newer than %s L%d (%s).",
	despiteDates:      "Conflict: %s L%d (%s) replaces %s L%d (%s) by what the notes say, though it is dated earlier.",
	unselected:        "No single project was selected (route project_memory): %s The user has to say which project is meant; `allProjects` searches them all.",
	unselectedBriefly: "The user has to say which project.",
	noneNamed:         "the question depends on a project and names none.",
	severalNamed:      "the question names several, and each can be searched on its own with the `project` argument.",
	sharedName:        "more than one project has the name used.",
	unknown:           "memory has no project of the name used.",
}

var chinese = &phrases{
	user:              "用户记忆 (route user)。",
	project:           "项目 %s 的记忆 (route project_memory)。",
	allProjects:       "所有项目的记忆 (route project_memory)。",
	nothing:           "没有找到相关内容。",
	cut:               "另有 %d 段超出预算",
	repeats:           "略去 %d 段相似内容",
	weak:              "匹配度较低。",
	newer:             "冲突：%s L%d (%s) 比 %s L%d (%s) 新。",
	uncertain:         "冲突，先后不确定：%s L%d (%s) 可能比 %s L%d (%s) 新。",
	despiteDates:      "冲突：%s L%d (%s) 的日期虽然更早，但按笔记所写，它取代了 %s L%d (%s)。",
	unselected:        "未能确定唯一的项目 (route project_memory)：%s需要用户说明是哪个项目；`allProjects` 可查询全部项目。",
	unselectedBriefly: "需用户说明是哪个项目。",
	noneNamed:         "这个问题取决于某个项目，但没有指明。",
	severalNamed:      "问题提到了多个项目，可以用 `project` 参数分别查询。",
	sharedName:        "有多个项目使用这个名称。",
	unknown:           "记忆中没有这个名称的项目。",
}

func (p *phrases) ask(reason string) string {
	why := p.noneNamed
	switch reason {
	case route.SeveralNamed:
		why = p.severalNamed
	case route.SharedName:
		why = p.sharedName
	case route.Unknown:
		why = p.unknown
	}
	return fmt.Sprintf(p.unselected, why)
}

// closing counts the passages that were left out.
func (p *phrases) closing(cut, repeats int) string {
	var remarks []string
	if cut > 0 {
		remarks = append(remarks, fmt.Sprintf(p.cut, cut))
	}
	if repeats > 0 {
		remarks = append(remarks, fmt.Sprintf(p.repeats, repeats))
	}
	if len(remarks) == 0 {
		return ""
	}
	return "\n\n[" + strings.Join(remarks, "; ") + "]"
}
