from lecture_core.labs.homework.page import homework_part
from lecture_core.shell.component import show_page

show_page("homework", homework_part())
