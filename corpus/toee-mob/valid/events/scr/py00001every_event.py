from toee import *

def san_examine(attachee, triggerer):
	return RUN_DEFAULT

def san_use(attachee, triggerer):
	return RUN_DEFAULT

def san_destroy(attachee, triggerer):
	return RUN_DEFAULT

def san_unlock(attachee, triggerer):
	return RUN_DEFAULT

def san_get(attachee, triggerer):
	return RUN_DEFAULT

def san_drop(attachee, triggerer):
	return RUN_DEFAULT

def san_throw(attachee, triggerer):
	return RUN_DEFAULT

def san_hit(attachee, triggerer):
	return RUN_DEFAULT

def san_miss(attachee, triggerer):
	return RUN_DEFAULT

def san_dialog(attachee, triggerer):
	return RUN_DEFAULT

def san_first_heartbeat(attachee, triggerer):
	return RUN_DEFAULT

def san_catching_thief_pc(attachee, triggerer):
	return RUN_DEFAULT

def san_dying(attachee, triggerer):
	return RUN_DEFAULT

def san_enter_combat(attachee, triggerer):
	return RUN_DEFAULT

def san_exit_combat(attachee, triggerer):
	return RUN_DEFAULT

def san_start_combat(attachee, triggerer):
	return RUN_DEFAULT

def san_end_combat(attachee, triggerer):
	return RUN_DEFAULT

def san_buy_object(attachee, triggerer):
	return RUN_DEFAULT

def san_resurrect(attachee, triggerer):
	return RUN_DEFAULT

def san_heartbeat(attachee, triggerer):
	return RUN_DEFAULT

def san_leader_killing(attachee, triggerer):
	return RUN_DEFAULT

def san_insert_item(attachee, triggerer):
	return RUN_DEFAULT

def san_will_kos(attachee, triggerer):
	return RUN_DEFAULT

def san_taking_damage(attachee, triggerer):
	return RUN_DEFAULT

def san_wield_on(attachee, triggerer):
	return RUN_DEFAULT

def san_wield_off(attachee, triggerer):
	return RUN_DEFAULT

def san_critter_hits(attachee, triggerer):
	return RUN_DEFAULT

def san_new_sector(attachee, triggerer):
	return RUN_DEFAULT

def san_remove_item(attachee, triggerer):
	return RUN_DEFAULT

def san_leader_sleeping(attachee, triggerer):
	return RUN_DEFAULT

def san_bust(attachee, triggerer):
	return RUN_DEFAULT

def san_dialog_override(attachee, triggerer):
	return RUN_DEFAULT

def san_transfer(attachee, triggerer):
	return RUN_DEFAULT

def san_caught_thief(attachee, triggerer):
	return RUN_DEFAULT

def san_critical_hit(attachee, triggerer):
	return RUN_DEFAULT

def san_critical_miss(attachee, triggerer):
	return RUN_DEFAULT

def san_join(attachee, triggerer):
	return RUN_DEFAULT

def san_disband(attachee, triggerer):
	return RUN_DEFAULT

def san_new_map(attachee, triggerer):
	return RUN_DEFAULT

def san_trap(trap, triggerer):
	return RUN_DEFAULT

def san_true_seeing(attachee, triggerer):
	return RUN_DEFAULT

def san_spell_cast(attachee, triggerer, spell):
	return RUN_DEFAULT

def san_unlock_attempt(attachee, triggerer):
	return RUN_DEFAULT
