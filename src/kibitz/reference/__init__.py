"""What kibitz keeps of three published projects. Only the registries import it."""
