def san_dialog(npc, pc):
	text = ' a Bc '
	print '%03d|%-4s|%.2f|%r|%x' % (7, 'ab', 2.675, 'c', 255), '{0:>3}{name}'.format(1, name='x')
	print [text.upper(), text.lower(), text.title(), text.capitalize(), text.swapcase()]
	print [text.strip(), text.lstrip(), text.rstrip(), text.replace(' ', '_', 2)]
	print [text.center(9), text.ljust(7, '.'), text.rjust(7), '-5'.zfill(4), '+'.join('ab')]
	print text.split(), text.rsplit(' ', 1), 'a\nb'.splitlines()
	print text.partition('a'), text.rpartition(' '), text.find('z'), text.rfind(' '), text.rindex('a')
	print text.startswith(' a'), text.endswith('c'), chr(65), ord('a')
	print 'a1'.isalnum(), 'a1'.isalpha(), '1'.isdigit(), 'a1'.islower(), 'a'.isupper(), ''.isspace()
	return 0
