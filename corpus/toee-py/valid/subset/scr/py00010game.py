from toee import *

# The handlers below hide these two constants.
USE, DIALOG = san_use, san_dialog

def san_use(npc, pc):
	game.counters[1] = 300
	return SKIP_DEFAULT

def san_dialog(npc, pc):
	game.global_flags[3] = not game.global_flags[3]
	game.global_vars[4] += game.random_range(1, 6)
	game.quests[5].state = qs_accepted
	game.story_state = game.story_state + 1
	print npc.object_script_execute(pc, USE), npc.scripts.counter_get(USE, 1)
	npc.scripts.counter_set(DIALOG, 0, 2)
	npc.scripts[USE] = 0
	print len(game.party), game.combat_is_active(), pc.stat_level_get(stat_intelligence)
	if not anyone(pc.group_list(), 'has_item', 7):
		pc.begin_dialog(npc, 1)
	game.new_sid = 0
	return RUN_DEFAULT
