std = "lua54"
max_line_length = 125

local calls = { "about", "choose", "count", "create", "draw", "move", "roll", "rules", "say", "show", "shuffle", "turn" }
files["benches"] = { read_globals = calls }
files["scenarios"] = { read_globals = calls }
files["tests"] = { read_globals = calls }
-- These scripts are wrong on purpose.
exclude_files = { "tests/cases/slips" }
