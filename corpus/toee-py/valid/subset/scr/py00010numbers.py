def san_dialog(npc, pc):
	print -7 / 2, -7 // 2, -7 % 2, 7 % -2, 7.0 / 2, 2 ** -1
	print repr(9223372036854775807 + 1), repr(5L * 2), 1 << 64, -9 >> 1, ~5, 6 & 3 | 8 ^ 1
	print None < 0 < [] < '' < (), 1 == 1.0 != 2, 3 > 2 > 2
	print 0 or 'b', 1 and [], not 3, 1 if [] else 2
	low = -3
	print abs(-low), divmod(low, 2), pow(2, 5, 7), round(2.5), cmp(1, 2)
	print int('12'), repr(long(3.9)), float(1), bool([]), hex(255), oct(8), bin(5)
	print [952380952380952.25, 952380952380952.75, 2.0 ** -25, 2.0 ** 70, 5e-324]
	return True
