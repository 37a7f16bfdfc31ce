"""Pictures of trees and distances."""
