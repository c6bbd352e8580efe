from lecture_core.ui.review import show_review

show_review()
