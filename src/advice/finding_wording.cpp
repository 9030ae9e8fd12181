#include "advice/finding_wording.hpp"

#include <fmt/ranges.h>

#include "base/units.hpp"

namespace impact {
namespace {

struct Words {
  std::string title;
  std::string evidence;
  std::string fix;
  std::string changes;
};

/// What the sentences are about, beside the evidence.
struct Setting {
  const std::string& point;
  const Recipe& recipe;
  /// Empty if their names are not known.
  std::vector<std::string> inputs;
  const Located& located;
  double threadShare;
  std::span<const Rebuilt> along;
};

std::string rounded(double count) { return formatCount(std::llround(count)); }

std::string times(double count) { return std::llround(count) == 1 ? "once" : rounded(count) + " times"; }

/// "in each of the 3 draws inspected".
std::string inEach(const Candidate& candidate, std::string_view step) {
  return candidate.steps == 1 ? fmt::format("in the one {} inspected", step)
                              : fmt::format("in each of the {} {}s inspected", candidate.steps, step);
}

std::string_view lastPart(std::string_view name) { return name.substr(name.find_last_of('.') + 1); }

/// A function as it is written in the holder's module.
std::string written(const std::string& name, const Recipe& recipe) {
  const auto homeOf = [](std::string_view full) { return full.substr(0, full.find_last_of('.')); };
  const bool isNear = homeOf(name) == homeOf(recipe.holder) || homeOf(name) == recipe.holder;
  return isNear ? std::string(lastPart(name)) : name;
}

/// "a", "a and b", "a, b and c".
std::string listed(std::span<const std::string> names) {
  if (names.size() < 2) return fmt::format("{}", fmt::join(names, ""));
  return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

/// An argument that is worked out in place has no name, and nor has a variable of the compiler's, such as `_v0`.
bool isTemporary(const std::string& input) { return input.starts_with('_') || input.starts_with('$'); }
bool namesInputs(const Setting& setting) {
  return !setting.inputs.empty() && std::ranges::count(setting.inputs, "(…)") == 0 &&
         std::ranges::none_of(setting.inputs, isTemporary);
}

std::string inputsOf(const Setting& setting) { return namesInputs(setting) ? listed(setting.inputs) : "its inputs"; }

std::string_view lazyModule(ViewLibrary library) {
  if (library == ViewLibrary::ElmUi) return "Element.Lazy";
  return library == ViewLibrary::ElmCss ? "Html.Styled.Lazy" : "Html.Lazy";
}

/// The values in brackets, where a fix passes some that the view itself works out today.
std::string liftedBy(const Setting& setting) {
  std::vector<std::string> values;
  for (const std::string& input : setting.inputs) {
    if (input.starts_with('(') && input != "(…)") values.push_back("`" + input.substr(1, input.size() - 2) + "`");
  }
  return values.empty() ? "a small value" : listed(values);
}

/// "Write `Html.Lazy.lazy2 viewRows model.rows model.sort`."
std::string lazyFix(const Candidate& candidate, const Setting& setting) {
  const Recipe& recipe = setting.recipe;
  const int count = std::max(1, static_cast<int>(setting.inputs.size()) + recipe.itemArguments);
  const std::string moved =
      recipe.fused ? " Give it each item as it was before the `List.map` that precedes it, and do that inside." : "";
  if (!recipe.lifted.empty()) {
    const bool hasMaybe = std::ranges::count(recipe.lifted, "Maybe", &Lifted::valueType) > 0;
    return fmt::format(
        "In {}, work out {} first. Pass that to {} in place of what it is made from, and call it with {}.{}{}",
        recipe.holder, liftedBy(setting), written(candidate.function, recipe), lazyModule(recipe.library),
        hasMaybe ? " A `Just` is new each time, so pass what is in it." : "", moved);
  }
  // The source can name more inputs than the compiled code has, where it takes a record or a tuple apart.
  if ((setting.inputs.empty() && !recipe.fieldsAreNamed) || std::ranges::any_of(setting.inputs, isTemporary) ||
      count > mostLazyInputs(recipe.library)) {
    return fmt::format("In {}, move it to a top-level function that takes just what it reads, and call that with {}.{}",
                       recipe.holder, lazyModule(recipe.library),
                       recipe.fieldsAreNamed ? "" : " A build without --optimize names the fields.");
  }
  const std::string& wrapper = setting.located.wrapper;
  const bool isDirect = std::ranges::count(recipe.kept, false) == 0 && candidate.function == recipe.callee &&
                        recipe.moved.empty() && wrapper.empty() && !recipe.fused;
  const std::string function =
      isDirect ? written(candidate.function, recipe) : std::string(lastPart(candidate.function)) + "Lazy";
  const char* none = recipe.eachItem ? "" : " ()";
  const std::string line =
      fmt::format("{}.lazy{} {}{}{}", lazyModule(recipe.library), count > 1 ? std::to_string(count) : "", function,
                  setting.inputs.empty() ? none : " ", fmt::join(setting.inputs, " "));
  const std::string how = fmt::format(", where {} is a new top-level function that builds the view from just {}",
                                      function, count == 1 ? "that" : "those");
  return fmt::format("In {}, write `{}`{}{}.{}", recipe.holder, wrapper.empty() ? line : wrapper + " (" + line + ")",
                     recipe.eachItem ? " for each item" : "", isDirect ? "" : how, moved);
}

Words wordsForSiblings(const Rebuilt& first, const Setting& setting) {
  std::vector<std::string> names{first.candidate.function};
  for (const Rebuilt& view : setting.along) {
    if (std::ranges::count(names, view.candidate.function) == 0) names.push_back(view.candidate.function);
  }
  return {fmt::format("{} and {} are built again, though nothing that they show has changed", names.front(),
                      counted(std::ssize(setting.along), "other view")),
          fmt::format("Nothing that they read changed {}: {}.", inEach(first.candidate, "draw"), listed(names)),
          lazyFix(first.candidate, setting) + " Do the same for the others."};
}

Words wordsForGroup(const Rebuilt& view, const Setting& setting) {
  const Recipe& recipe = setting.recipe;
  const bool isUi = recipe.library == ViewLibrary::ElmUi;
  return {
      "The rows of " + view.candidate.function + " are built again, though nothing that they show has changed",
      fmt::format("They depend only on {}, which did not change {}. A lazy for each would bring a <style> of its own.",
                  inputsOf(setting), inEach(view.candidate, "draw")),
      fmt::format(
          "In {}, put the rows in {}, and call that through a new top-level function with {}.", recipe.holder,
          isUi ? "a `column` of their own, with `width fill` and the same spacing" : "a `div` with `display: contents`",
          lazyModule(recipe.library)),
      isUi ? "The rows are in a column of their own, which takes one more spacing when it is empty."
           : "The rows are inside one more element. A CSS rule with >, + or :nth-child that is added later would see "
             "that."};
}

std::string changeOfFields(const Rebuilt& view) {
  return fmt::format(
      "While it is skipped, what is typed or ticked in a field in it is not put back. The fields that it showed have "
      "no handlers of their own.{}",
      view.sharesFocus ? " It is also built anew, and loses the focus, when another branch takes its place." : "");
}

Words wordsFor(const Rebuilt& view, const Setting& setting) {
  if (!setting.along.empty()) return wordsForSiblings(view, setting);
  if (!setting.recipe.group.empty()) return wordsForGroup(view, setting);
  const Candidate& candidate = view.candidate;
  std::string what = view.isNamed ? candidate.function : "The markup around " + candidate.function;
  if (!view.isNamed && !view.variable.empty())
    what = fmt::format("The markup of {} in {}", view.variable, setting.recipe.holder);
  std::string unchanged = namesInputs(setting)
                              ? fmt::format("It reads only {}, which did not change", listed(setting.inputs))
                              : "Nothing that it reads changed";
  const bool lifts = !setting.recipe.lifted.empty();
  if (lifts)
    unchanged = fmt::format("What changed matters to it only through {}, which stayed the same", liftedBy(setting));
  const std::string evidence =
      view.calls < 1.5
          ? fmt::format("{} {}.", unchanged, inEach(candidate, "draw"))
          : fmt::format("{} {} of its {} calls{}, {}.", lifts ? unchanged + " in" : "", rounded(view.unchanged),
                        rounded(view.calls), lifts ? "" : " had the same arguments as in the draw before",
                        inEach(candidate, "draw"))
                .substr(lifts ? 0 : 1);
  return {what + " is built again, though nothing that it shows has changed", evidence, lazyFix(candidate, setting),
          setting.recipe.skipsFields ? changeOfFields(view) : ""};
}

std::string noveltyOf(const LazyMiss& miss) {
  const std::string where = miss.madeIn.empty() ? "" : " in " + miss.madeIn;
  switch (miss.novelty) {
    case Novelty::Record: return "is a record literal" + where + ", which is new every time";
    case Novelty::Lambda: return "is a lambda" + where + ", which is new every time";
    case Novelty::Partial:
      return "is a partial application" + (miss.maker.empty() ? "" : " of " + miss.maker) + where +
             ", which is new every time";
    case Novelty::Literal: return "is a list or a tuple that is written" + where + ", which is new every time";
    case Novelty::UnreadField: return "changed, but the view never reads that part";
    case Novelty::Changed: return "changed, but that seldom changes what the view shows";
    case Novelty::Built: break;
  }
  return miss.maker.empty() ? "is equal to the one before, but was built anew" + where
                            : "is equal to the one before, but " + miss.maker + " builds it anew" + where;
}

Words wordsFor(const LazyMiss& miss, const Setting& setting) {
  const Candidate& candidate = miss.candidate;
  const std::string argument =
      miss.argument == 0 ? "The function given to lazy" : fmt::format("Argument {}", miss.argument);
  const std::string what =
      miss.field.empty() ? argument : fmt::format("The field {} of argument {}", miss.field, miss.argument);
  const std::string count = miss.calls < 1.5
                                ? "It missed"
                                : fmt::format("{} of its {} calls missed", rounded(miss.needless), rounded(miss.calls));
  const std::string keep =
      fmt::format("Keep the old value when nothing in it changes{}, or pass {} only what it reads.",
                  miss.madeIn.empty() ? "" : " in " + miss.madeIn, written(candidate.function, setting.recipe));
  const std::string novelty = setting.recipe.lifted.empty()
                                  ? noveltyOf(miss)
                                  : "is new, but matters to the view only through " + liftedBy(setting);
  return {"lazy cannot skip " + candidate.function + ", because it is always given something new",
          fmt::format("{} {}. {} {}.", what, novelty, count, inEach(candidate, "draw")),
          setting.recipe.edit == Edit::Lazy ? lazyFix(candidate, setting) : keep};
}

Words wordsFor(const Shift& shift, const Setting& setting) {
  constexpr std::array kMovements{"rows were put in before them", "rows before them were removed",
                                  "the list was reordered"};
  const Recipe& recipe = setting.recipe;
  const std::string keyed =
      recipe.library == ViewLibrary::ElmUi
          ? "Element.Keyed." + std::string(lastPart(recipe.callee))
          : fmt::format("Html{}.Keyed.node \"{}\"", recipe.library == ViewLibrary::ElmCss ? ".Styled" : "",
                        shift.tag.empty() ? lastPart(recipe.callee) : shift.tag);
  const std::string field = setting.inputs.empty() ? "item" : "item." + setting.inputs.front();
  const bool isNamed = !recipe.keyType.empty() && (!setting.inputs.empty() || recipe.keyPath.empty());
  // Under `--optimize`, or with a longer path, the value that was seen may lie inside a type of the app's.
  const bool isBare = isNamed && recipe.fieldsAreNamed && recipe.keyPath.size() == setting.inputs.size();
  std::string key = "give each row a key that is made from its item's id";
  if (isNamed) key = fmt::format("give each row a key that is made from `{}`", field);
  if (isBare && setting.located.isMechanical && recipe.keyType == "String")
    key = fmt::format("give each row a key: `( {}, … )`", field);
  return {"Rows in " + shift.candidate.function + " are rewritten, though they only moved",
          fmt::format("{} of its {} rows changed places because {}. Without keys, Elm patches each of them, and the "
                      "browser lays them out anew.",
                      rounded(shift.moved), rounded(shift.rows),
                      std::string_view(kMovements.at(static_cast<std::size_t>(shift.movement)))),
          fmt::format("Use `{}`, and {}. That assumes that no two rows ever share a key, and that a row keeps its own.",
                      keyed, key),
          shift.holdsState
              ? "The focus, and whatever is typed into a row, move with that row and no longer stay in place."
              : ""};
}

std::string_view guardOf(const Setting& setting) {
  return setting.recipe.guarded
             ? " It may crash or never end on other inputs, so keep it behind the conditions that it "
               "is under now, and skip it when the loop has no items."
             : "";
}

std::string repeatFix(const Repeat& repeat, const Setting& setting) {
  const std::string call =
      written(repeat.isConstant ? setting.recipe.callee : repeat.candidate.function, setting.recipe);
  if (repeat.isConstant)
    return fmt::format("It depends on nothing, so hoist it out of {} into a top-level constant: `{}Result = {} …`.",
                       setting.recipe.holder, lastPart(call), call);
  if (repeat.acrossSteps)
    return fmt::format("Keep the result of `{}` in the model, and work it out again only when {} change{}.", call,
                       inputsOf(setting), namesInputs(setting) && setting.inputs.size() == 1 ? "s" : "");
  if (repeat.inSort)
    return fmt::format(
        "Work out each key once, before the sort: `List.map (\\item -> ( {} …, item ))`, then `List.sortBy "
        "Tuple.first`.",
        call);
  if (repeat.distinct < 1.5 && repeat.places > 1)
    return fmt::format("Work it out once: `let result = {} … in`, and pass that to each place that needs it.{}", call,
                       guardOf(setting));
  if (repeat.distinct < 1.5)
    return fmt::format("Hoist it out of the loop: `let result = {} … in`, and use that inside.{}", call,
                       guardOf(setting));
  return fmt::format("Call `{}` once for each input, keep the results in a Dict, and look them up.", call);
}

Words wordsFor(const Repeat& repeat, const Setting& setting) {
  const Candidate& candidate = repeat.candidate;
  const std::string each = inEach(candidate, repeat.inView ? "draw" : "update");
  const std::string callers = repeat.places > 1
                                  ? fmt::format("{} places, one in {}, call it", repeat.places, setting.recipe.holder)
                                  : setting.recipe.holder + " calls it";
  const std::string evidence =
      repeat.acrossSteps
          ? fmt::format("{} calls it with the same inputs as the time before, {}.", setting.recipe.holder, each)
          : fmt::format(
                "{} {}, {}with {}, {}.", callers, times(repeat.calls),
                repeat.noted + 1 < repeat.calls ? "the first " + rounded(repeat.noted) + " " : "",
                repeat.distinct < 1.5 ? "the same inputs" : "only " + rounded(repeat.distinct) + " different inputs",
                each);
  return {
      (repeat.isConstant ? setting.recipe.callee : candidate.function) + " works out the same result again and again",
      evidence, repeatFix(repeat, setting)};
}

/// What an unused value is, and what to do about it.
std::pair<std::string, std::string> roleAndFixOf(const Unused& unused, const Recipe& recipe) {
  const std::string call = written(unused.candidate.function, recipe) + " …";
  const std::string& name = unused.name;
  switch (unused.form) {
    case UnusedForm::Argument:
      return {"an argument of " + name,
              fmt::format("Elm works out every argument first. Use a `case` or an `if` in place of `{}`, with `{}` in "
                          "the branch that needs it.",
                          written(name, recipe), call)};
    case UnusedForm::Part:
      return {name.empty() ? "a part of a record or a tuple" : "the field " + name + " of a record",
              fmt::format("Make that part a function, `\\() -> {}`, and call it where it is needed.", call)};
    case UnusedForm::Items:
      return {"an item of a list that goes to " + name, "Cut the list down first, and map only what is left."};
    case UnusedForm::Handler:
      return {
          "part of a handler's Msg",
          name.ends_with("Decode.succeed") || name.find(".Events.") != std::string::npos
              ? fmt::format("Make the Msg when the event comes: `Decode.lazy (\\() -> Decode.succeed (… {}))`.", call)
              : fmt::format("Give `{}` its last argument in a lambda, so that `{}` runs only when the event comes.",
                            written(name, recipe), call)};
    case UnusedForm::Hidden:
    case UnusedForm::Let: break;
  }
  return {name.empty() ? "a let value" : "the let value " + name,
          fmt::format("Move `{}` into the branch that uses it.", name.empty() ? "… = " + call : name + " = …")};
}

Words wordsFor(const Unused& unused, const Setting& setting) {
  const Candidate& candidate = unused.candidate;
  if (unused.form == UnusedForm::Hidden) {
    return {
        candidate.function + " is built while it is hidden",
        fmt::format("In {} it was built {} in the draws inspected, and {} of those were in an element that is not "
                    "displayed.",
                    setting.recipe.holder, times(unused.made), formatCount(unused.made - unused.used)),
        candidate.treatable
            ? fmt::format("In {}, give the hidden `{}` its children only while it is shown: `if … then [ … ] else []`.",
                          setting.recipe.holder, lastPart(setting.recipe.callee))
            : fmt::format("Build it only while it is shown: `if … then {} … else text \"\"`.",
                          written(setting.recipe.callee, setting.recipe)),
        "It is not in the page while it is hidden, so CSS alone cannot show it, and it forgets its scroll position."};
  }
  const auto [role, fix] = roleAndFixOf(unused, setting.recipe);
  return {"The result of " + candidate.function + " is thrown away",
          fmt::format("In {} it is {}. In the {} inspected it was worked out {} and {}. {}", setting.recipe.holder,
                      role, candidate.steps == 1 ? "step" : fmt::format("{} steps", candidate.steps),
                      times(unused.made), unused.used == 0 ? "never used" : "used " + times(unused.used),
                      unused.form == UnusedForm::Handler ? "Only its event needs it." : "Another branch may need it."),
          fix};
}

std::string scanFix(const Scan& scan, const Setting& setting) {
  const std::string& callee = setting.recipe.callee;
  const std::string list = setting.inputs.empty() ? "(…)" : setting.inputs.front();
  const std::string named = setting.inputs.empty() ? "the list" : "`" + list + "`";
  const bool asksIfThere = callee.ends_with("ember") || callee == "List.any" || callee == "List.all";
  const bool counts = callee == "List.length" || callee.ends_with(".size");
  if (callee == "Set.union")
    return "Swap the arguments of `Set.union`. It inserts all of its first into its second, so the small one goes "
           "first.";
  if (callee == "Dict.union")
    return "`Dict.union` inserts all of its first argument into its second. Put the small one first, without the keys "
           "that the large one has, so that the same values win.";
  if (callee == "(++)" || callee == "List.append" || callee == "List.reverse")
    return "Put each item in front with `::`, and `List.reverse` once at the end. Reverse any list that it starts "
           "from.";
  if (callee.starts_with("List.sort") || callee.ends_with(".fromList"))
    return fmt::format("Collect all the items first, and call `{}` once, after the loop.", callee);
  if (scan.grows && asksIfThere)
    return fmt::format("Carry a set through the loop beside {}: add to it with `Set.insert`, and use `Set.member`.",
                       named);
  if (scan.grows && (counts || callee == "List.sum" || callee.ends_with("imum")))
    return fmt::format("Carry the answer through the loop beside {}, and update it with each item.", named);
  if (asksIfThere && scan.isConstant && setting.recipe.edit == Edit::Set)
    return "Make the list a top-level constant, `Set.fromList [ … ]`, and use `Set.member`.";
  if (asksIfThere && (scan.candidate.treatable || !setting.recipe.keyType.empty()))
    return fmt::format("Make a set once, before the loop: `Set.fromList {}`, and use `Set.member` inside.{}{}", list,
                       setting.located.isMechanical ? "" : " If the items' type is a variable, name it `comparable`.",
                       guardOf(setting));
  if (asksIfThere)
    return fmt::format(
        "Make a set of their keys once, before the loop: `Set.fromList (List.map … {})`, and use `Set.member` inside.",
        list);
  if (counts)
    return fmt::format("Count once, before the loop: `let count = {} {} in`.{}", callee, list, guardOf(setting));
  if (scan.grows)
    return fmt::format("Keep {} as a `Dict` or an `Array` in the loop, and go straight to the item.", named);
  if (callee == "List.drop" || callee == "List.take" || callee.ends_with("getAt"))
    return fmt::format(
        "Make an array once, before the loop: `Array.fromList {}`, and use `Array.get` or `Array.slice` inside.", list);
  if (scan.givesList)
    return fmt::format(
        "Group {} once, before the loop, into a `Dict` with a list for each key: `List.foldr` and `Dict.update` keep "
        "the order. Use `Dict.get` inside.",
        named);
  return fmt::format(
      "Index {} once, before the loop, in a `Dict`: with `List.foldr` and `Dict.insert`, the first item of each key "
      "stays. Use `Dict.get` inside.",
      named);
}

Words wordsFor(const Scan& scan, const Setting& setting) {
  const std::string_view what =
      setting.recipe.callee.ends_with(".size") || setting.recipe.edit == Edit::Union ? "collection" : "list";
  return {fmt::format("{} walks a long {} for every turn of a loop", scan.candidate.function, what),
          fmt::format("{} is called {} on a {} of {} items, which is up to {} steps, {}.", setting.recipe.callee,
                      times(scan.calls), what, rounded(scan.length),
                      rounded(std::round(scan.calls) * std::round(scan.length)), inEach(scan.candidate, "step")),
          scanFix(scan, setting)};
}

Words wordsFor(const Idle& idle, const Setting& setting) {
  return {setting.point + " draws the whole view, though it changes nothing",
          fmt::format("{} of {} of these changed nothing. Their draws take {} of the thread.",
                      formatCount(idle.unchanged), formatCount(idle.total), formatShare(setting.threadShare)),
          fmt::format("In {}, send it only while it can change something, with `Sub.none`, `Cmd.none` or no handler "
                      "otherwise. Or return "
                      "`model` itself from update, and put the page under `Html.Lazy.lazy viewPage model`.",
                      idle.candidate.function),
          "When it is not sent, nor are its commands, and no draw follows it."};
}

std::string sheetsFix(const Sheets& sheets, const Setting& setting) {
  const std::string_view view = lastPart(sheets.candidate.function);
  if (sheets.fromLazy)
    return fmt::format(
        "Each lazy view gets its own sheet. In {}, take `lazy` off the rows, and put one around the whole list.",
        setting.recipe.holder);
  return fmt::format("Take the `<style>` out of `{}`, and put it once at the root of the view.{}", view,
                     sheets.candidate.treatable ? "" : " Set what differs between rows with `style` attributes.");
}

Words wordsFor(const Sheets& sheets, const Setting& setting) {
  const std::string kinds =
      sheets.candidate.treatable && sheets.distinct < sheets.tags
          ? fmt::format("only {} different {}", formatCount(sheets.distinct), sheets.distinct == 1 ? "sheet" : "sheets")
          : formatCount(sheets.novel) + " of them are new in one draw";
  return {sheets.candidate.function + " brings a <style> tag each time that it is shown",
          fmt::format("The page has {} <style> tags, and {}. The browser parses each one, and checks every element "
                      "against it.",
                      formatCount(sheets.tags), kinds),
          sheetsFix(sheets, setting)};
}

Words wordsFor(const Tree& tree, const Setting& setting) {
  const std::string texts =
      tree.splitTexts < limit::kNotableTexts * tree.nodes
          ? ""
          : fmt::format(" {} are text nodes that follow another: one `text` for each run of them would do.",
                        formatCount(tree.splitTexts));
  if (setting.recipe.edit == Edit::Contain) {
    return {
        "The browser works on all that " + tree.candidate.function + " shows, though little of it is on screen",
        fmt::format("The page has {} nodes, and {} of them are in {} of its <{}> elements. Layout, painting and "
                    "hit-testing walk them all.{}",
                    formatCount(tree.nodes), formatCount(tree.inList), formatCount(tree.rows),
                    lastPart(setting.recipe.callee), texts),
        fmt::format("In {}, give each `{}` the styles `content-visibility: auto` and `contain-intrinsic-size: auto "
                    "{}px`.",
                    setting.recipe.holder, lastPart(setting.recipe.callee), setting.recipe.height),
        "Whatever sticks out of such an element is cut off, and the scroll bar goes by the guessed height until each "
        "has been shown."};
  }
  return {tree.candidate.function + " puts far more on the page than fits on a screen",
          fmt::format("The page has {} nodes, and {} of them are in one list of {} rows. Patching and rendering grow "
                      "with that.{}",
                      formatCount(tree.nodes), formatCount(tree.inList), formatCount(tree.rows), texts),
          "Show only the rows in view, or a page of them: `List.take 100 (List.drop first rows)`.",
          "The other rows are no longer in the page, so its search and a screen reader do not find them."};
}

Words wordsFor(const Reparse& parser, const Setting& setting) {
  std::vector<std::string> names = parser.alternatives;
  for (std::string& name : names) name = fmt::format("`{}`", written(name, setting.recipe));
  const std::string who = parser.alternatives.empty() ? "The alternatives" : listed(parser.alternatives);
  return {
      who + " parse the same text again",
      fmt::format("{} ran {}, at only {} places in the text, {}. When one alternative fails, the next starts over.",
                  setting.recipe.callee, times(parser.calls), rounded(parser.places), inEach(parser.candidate, "step")),
      fmt::format("Parse what {} begin with once, and choose between their endings after it.",
                  names.empty() ? "the alternatives in " + setting.recipe.holder : listed(names))};
}

Words wordsFor(const BoxedChars& chars, const Setting& setting) {
  return {
      "== on a Char in " + setting.recipe.holder + " is slow, but only in a dev build",
      fmt::format("It ran {} {}. A dev build boxes each Char, and --optimize does not, so your users do not pay this.",
                  times(chars.calls), inEach(chars.candidate, "step")),
      "Profile an --optimize build. Or match the Char with `case`, which is quick in both."};
}

Words wordsFor(const ForcedDraws& forced, const Setting& setting) {
  return {setting.point + " makes Elm draw for each event, though several come in one frame",
          fmt::format("Its handler stops propagation, and Elm then draws at once. {} of {} draws were replaced before "
                      "the browser could show them.",
                      formatCount(forced.unseen), formatCount(forced.draws)),
          fmt::format("In {}, do not stop propagation: use `on`, or give `False` to `stopPropagationOn` or `custom`. "
                      "Elm then draws once for each frame.",
                      forced.candidate.function),
          "The event also reaches the handlers around that element."};
}

Words wordsFor(const Unbatched& many, const Setting& setting) {
  return {setting.point + " comes in great numbers, where one batch would do",
          fmt::format("Up to {} of them came between two draws. After each, Elm works out the subscriptions and hands "
                      "out the effects.",
                      formatCount(many.most)),
          "Send one Msg with a list, and fold over that in `update`.",
          "Subscriptions and commands are handled once, after the whole batch."};
}

Words wordsFor(const Overflow& overflow, const Setting& setting) {
  const std::string& andThen = setting.recipe.callee;
  return {overflow.candidate.function + " overflows the stack on long input",
          (overflow.count == 0
               ? ""
               : fmt::format("{} crashed {}. ", setting.point, times(static_cast<double>(overflow.count)))) +
              fmt::format("The function calls itself in the lambda of {}, so that is no tail call.", andThen),
          fmt::format("Write a `case` in place of `{}`. Elm then makes a loop of the recursion.", andThen),
          "It no longer crashes."};
}

Words wordsFor(const Eager& eager, const Setting& /*setting*/) {
  const std::string_view name = lastPart(eager.candidate.function);
  return {eager.candidate.function + " is worked out at start-up, though the first screen does not need it",
          "Elm works out every top-level constant when its script loads. Nothing used this one until the first screen "
          "was whole.",
          fmt::format(
              "Make it a function, `{0} () = …`. Call that where it is first needed, and keep the result in the model.",
              name)};
}

Words wordsFor(const ForcedLayout& layout, const Setting& /*setting*/) {
  const std::string& cause = layout.candidate.function;
  const bool isPort = cause != "Browser.Dom";
  return {(isPort ? "The port " + cause : cause) + " makes the browser lay out the page over and over",
          fmt::format("The browser reports {} of forced layout in one task. Laying out the whole page once takes {}.",
                      formatTime(layout.forced), formatTime(layout.once)),
          isPort ? "In its subscriber, do all the reading (`offsetHeight`, `getBoundingClientRect`) first, and all the "
                   "writing after it."
                 : "Ask for all the measurements with one `Task.sequence`, and change the model once, after them.",
          "No measurement sees the writes that came before it."};
}

}  // namespace

std::string_view kindOf(const Suspect& suspect) {
  constexpr std::array<std::string_view, std::variant_size_v<decltype(suspect.evidence)>> kKinds{
      "missing-lazy", "broken-lazy", "missing-keyed", "repeated-call", "unused-result",  "quadratic",
      "idle-message", "style-tags",  "large-dom",     "forced-layout", "eager-constant", "repeated-call",
      "dev-only",     "forced-draw", "unbatched",     "stack-overflow"};
  return kKinds.at(suspect.evidence.index());
}

std::string idOf(const Suspect& suspect) {
  const Recipe& recipe = suspect.candidate().recipe;
  std::string callee = recipe.callee == "(++)" ? "append" : recipe.callee;
  return fmt::format("{}/{}{}{}{}", kindOf(suspect), recipe.holder, recipe.holder.empty() ? "" : "/", callee,
                     recipe.ordinal > 0 ? fmt::format("/{}", recipe.ordinal + 1) : "");
}

void word(StoredFinding& finding, const Suspect& suspect, const Located& located, double threadShare) {
  const std::vector<std::string>& inputs = located.inputs;
  const Recipe& recipe = finding.recipe;
  const Setting setting{finding.point, recipe,      inputs.empty() && recipe.fieldsAreNamed ? recipe.inputs : inputs,
                        located,       threadShare, suspect.along};
  Words words = std::visit([&](const auto& evidence) { return wordsFor(evidence, setting); }, suspect.evidence);
  finding.title = std::move(words.title);
  finding.evidence = std::move(words.evidence);
  finding.fix = std::move(words.fix);
  finding.changes = std::move(words.changes);
}

std::string fixOf(const StoredFinding& finding) {
  return finding.changes.empty() ? finding.fix : finding.fix + " This changes the app. " + finding.changes;
}

}  // namespace impact
