from lecture_core.lessons.primer import LESSON
from lecture_core.ui.page import show_lesson

show_lesson(LESSON)
