from lecture_core.ui.tour import show_tours

show_tours()
