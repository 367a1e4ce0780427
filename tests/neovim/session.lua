-- Uses each feature of the server through Neovim's own client. It quits only if all goes well.

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "still waiting for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\<" .. word .. "\\>", "c") > 0, "no " .. word)
end

local function ask(method, params)
  params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), params or {})
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return assert(answer.result, vim.inspect(answer))
end

vim.fn.writefile({
  "game pig {\r",
  "  param goal = 9\r",
  "  each score = 0\r",
  "  move throw { score += roll(d6) }\r",
  "  mover wins if score >= goal\r",
  "}\r",
}, "the rules.game")
vim.fn.writefile({ 'use "the rules.game"', "show pig.goal" }, "other.game")
vim.fn.writefile({ 'use "the rules.game"', 'show "🎲",   pig.with(goal: 3).winer', "show sqrt(2)" }, "main.game")
vim.o.hidden = true
vim.cmd("edit main.game")

await("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
local diagnostic = vim.diagnostic.get(0)[1]
same(line(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col), "winer")

vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
go_to("winer")
vim.lsp.buf.code_action()
await("the quick fix", function() return #vim.diagnostic.get(0) == 0 end)

vim.lsp.util.apply_text_edits(
  ask("formatting", { options = { tabSize = 2, insertSpaces = true } }), vim.fn.bufnr(), "utf-16")
same(vim.fn.getline(2, "$"), { 'show "🎲", pig.with(goal: 3).winner', "show sqrt(2)" })

go_to("sqrt")
assert(ask("hover").contents.value:find("square root"))

vim.fn.append("$", "show pig.sc")
same(ask("completion", { position = { line = 3, character = 11 } })[1].label, "score")

go_to("goal")
same(#ask("references", { context = { includeDeclaration = true } }), 4)
vim.lsp.buf.rename("target")
await("the rename", function() return line(2):find("target") end)
same(line(2), 'show "🎲", pig.with(target: 3).winner')

-- The renamed rules are only in their buffer yet. Neovim sends a buffer's changes late, unless it has a request to make.
vim.api.nvim_buf_call(vim.fn.bufnr("the rules.game"), function() ask("documentSymbol") end)
go_to("target")
vim.lsp.buf.definition()
await("the jump", function() return vim.fn.expand("%:t") == "the rules.game" end)
same({ line("."), vim.fn.col(".") }, { "  param target = 9", 9 })
same(vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol")[1].children),
  { "target", "score", "throw" })

vim.cmd("wall")
same(vim.fn.readfile("other.game")[2], "show pig.target")
same(vim.fn.readfile("the rules.game", "b")[5], "  mover wins if score >= target\r")
vim.cmd("qall!")
